import { element } from "./view.js";

const MOST_COMPLETIONS = 8;

/** Offers pass names for the word before the caret. */
export class Completion {
  /** @param {import("./view.js").Frame} frame @param {HTMLTextAreaElement | HTMLInputElement} field */
  constructor(frame, field) {
    this.frame = frame;
    this.field = field;
    this.root = element("div", "completions");
    this.root.role = "listbox";
    /** @type {Promise<string[] | undefined> | undefined} */
    this.names = undefined;
    /** @type {string[]} */
    this.offered = [];
    this.word = "";
    this.chosen = 0;
    field.addEventListener("input", () => this.update());
    field.addEventListener("blur", () => this.offer([]));
  }

  async update() {
    /** @type {string[]} */
    const names = (await (this.names ??= this.frame.ask("_pass_names"))) ?? [];
    const before = this.field.value.slice(0, this.field.selectionStart ?? 0);
    const isInOptions = before.lastIndexOf("{") > before.lastIndexOf("}");
    const word = (this.word = /(?:^|[\s,(=]-*|^-+)(\w[\w-]*)$/.exec(before)?.[1] ?? "");
    const found = word && !isInOptions ? names.filter((name) => name.includes(word)) : [];
    found.sort((a, b) => Number(b.startsWith(word)) - Number(a.startsWith(word)));
    const isWanted = this.field.matches(":focus") && !found.includes(word);
    this.offer(isWanted ? found.slice(0, MOST_COMPLETIONS) : []);
  }

  /** @param {string[]} names */
  offer(names, chosen = 0) {
    [this.offered, this.chosen] = [names, chosen];
    const options = names.map((name, index) => {
      const option = element("div", "completion", name);
      option.role = "option";
      option.ariaSelected = String(index === chosen);
      option.onmousedown = (event) => {
        event.preventDefault();
        this.accept(name);
      };
      return option;
    });
    this.root.replaceChildren(...options);
  }

  /** @param {string} name */
  accept(name) {
    const end = this.field.selectionStart ?? 0;
    this.field.setRangeText(name, end - this.word.length, end, "end");
    this.offer([]);
  }

  /** Whether the key was for the list. @param {string} key */
  takes(key) {
    const { offered, chosen } = this;
    if (!offered.length) return false;
    const move = { ArrowDown: 1, ArrowUp: offered.length - 1 }[key];
    if (move !== undefined) this.offer(offered, (chosen + move) % offered.length);
    else if (key === "Enter" || key === "Tab") this.accept(offered[chosen]);
    else if (key === "Escape") this.offer([]);
    else return false;
    return true;
  }
}
