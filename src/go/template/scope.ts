import { InputError } from "../../data/mod.ts";
import type { Value } from "./value.ts";

export interface Variable {
  readonly name: string;
  /** The outer variable of the same name. */
  readonly hides: Variable | undefined;
  value: Value;
}

/** The variables in scope. */
export class Scope {
  readonly #visible = new Map<string, Variable | undefined>();
  readonly #declared: Variable[] = [];

  declare(name: string, value?: Value): Variable {
    const variable = { name, value, hides: this.#visible.get(name) };
    this.#visible.set(name, variable);
    this.#declared.push(variable);
    return variable;
  }

  find(name: string): Variable {
    const variable = this.#visible.get(name);
    if (!variable) throw new InputError(`the variable ${name} is not defined`);
    return variable;
  }

  /** Runs `block`, then forgets what it declared. */
  within<T>(block: () => T): T {
    const outer = this.#declared.length;
    const result = block();
    for (const { name, hides } of this.#declared.splice(outer).reverse()) {
      this.#visible.set(name, hides);
    }
    return result;
  }
}
