// The form that takes the token, and where that is kept: in this tab alone, and never in an address.
import { h } from "../dom";
import { write } from "./parts";

/** One origin may hold several servers, each under a prefix of its own. */
const KEY = `cmend:admin:1:${new URL(".", document.baseURI).pathname}`;

export function storedToken(): string | null {
  try {
    return sessionStorage.getItem(KEY);
  } catch {
    return null;
  }
}

export function storeToken(token: string | undefined): void {
  try {
    if (token) sessionStorage.setItem(KEY, token);
    else sessionStorage.removeItem(KEY);
  } catch {
    // With storage blocked, a reload asks for it again.
  }
}

export class SignIn {
  // It has no name, so no browser could put it in a query.
  readonly #token = h("input", { type: "password", required: "", autocomplete: "off", "aria-describedby": "where" });
  readonly #problem = h("p", { class: "problem", role: "alert" });
  readonly element = h(
    "form",
    { class: "sign-in" },
    h("h2", {}, "Sign in"),
    h(
      "p",
      { id: "where" },
      "The token is in the file ",
      h("code", {}, "admin-token"),
      ", in the server's data folder. This tab remembers it until you close it.",
    ),
    h("label", { class: "field" }, "Token", this.#token),
    this.#problem,
    h("button", { class: "primary" }, "Sign in"),
  );

  constructor(given: (token: string) => void) {
    this.element.addEventListener("submit", (event) => {
      event.preventDefault();
      const token = this.#token.value.trim();
      this.#token.value = "";
      this.#problem.textContent = "";
      // Anything else cannot go in a header.
      if (/^[!-~]{1,500}$/.test(token)) given(token);
      else this.ask("That is not a token. Copy the file's one line, and nothing else.");
    });
  }

  ask(reason: string): void {
    write(this.#problem, reason);
    this.#token.focus();
  }
}
