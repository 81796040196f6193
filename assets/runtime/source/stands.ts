/** Puts functions in place of an object's own for a while. */

export type Stand = (...values: never[]) => unknown;

export class Stands {
  readonly #undo: (() => void)[] = [];

  set(owner: object | undefined, names: string, stand: Stand): void {
    for (const name of owner ? names.split(" ").filter((one) => one in owner) : []) {
      const original = Reflect.get(owner as object, name);
      Reflect.set(owner as object, name, stand);
      this.#undo.unshift(() => Reflect.set(owner as object, name, original));
    }
  }

  end(): void {
    for (const undo of this.#undo.splice(0)) undo();
  }
}
