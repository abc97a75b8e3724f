import { InputError } from "../data/error.ts";
import type { Exec } from "../krm/function.ts";

export const runProgram: Exec = () =>
  Promise.reject(new InputError("running programs is not supported"));
