import { InputError, LimitError, LIMITS, mebibytes } from "../../data/mod.ts";

const BYTES_PER_STEP = 16;

/** Where one template has got to, and how much work it has done. */
export class Meter {
  /** The offset in the template at which an error thrown now is reported. */
  at = 0;
  #steps = 0;

  /** Counts one step, and more if it handles many bytes. That bounds both time and memory. */
  step(bytes = 0): void {
    this.#steps += 1 + bytes / BYTES_PER_STEP;
    if (this.#steps > LIMITS.templateSteps) {
      throw new LimitError(
        `the template takes more than the limit of ${LIMITS.templateSteps} steps`,
      );
    }
  }
}

export function checkSize(bytes: number): void {
  if (bytes <= LIMITS.templateBytes) return;
  const limit = mebibytes(LIMITS.templateBytes);
  throw new InputError(`the template, or text that it makes, is over the limit of ${limit}`);
}

/** A string being built, within the limits. */
export class Output {
  text = "";

  constructor(readonly meter: Meter) {}

  write(bytes: string): void {
    checkSize(this.text.length + bytes.length);
    this.meter.step(bytes.length);
    this.text += bytes;
  }
}
