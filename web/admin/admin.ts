// admin.js: signing in and out, and the sections of the instructor's page.
import { button, h } from "../dom";
import "../theme-switch";
import { Jobs } from "./jobs";
import { Keeping } from "./keeping";
import { Mistakes } from "./mistakes";
import { write } from "./parts";
import { Serving } from "./serving";
import { Session } from "./session";
import { SignIn, storedToken, storeToken } from "./sign-in";
import { Upload } from "./upload";

const main = document.querySelector("main") ?? document.body;
const signIn = new SignIn(begin);
const leave = button({ class: "quiet" }, () => signOut(""), "Sign out");
const links = h("nav", { "aria-label": "Session" }, h("a", { href: "./" }, "Students' page"), leave);
let session: Session | undefined;

function signOut(reason: string): void {
  session?.end();
  storeToken(undefined);
  leave.hidden = true;
  main.replaceChildren(signIn.element);
  signIn.ask(reason);
}

function begin(token: string): void {
  session?.end();
  const away = h("p", { class: "away", role: "status" });
  const current: Session = new Session(token, {
    state(state) {
      if (!board.isConnected) {
        const typed = signIn.element.isConnected;
        storeToken(token);
        leave.hidden = false;
        main.replaceChildren(away, board);
        if (typed) board.focus({ preventScroll: true });
      }
      write(away, "");
      for (const part of parts) part.show(state);
    },
    lost() {
      const text = "The server cannot be reached. This page is trying again";
      if (signIn.element.isConnected) signIn.ask(`${text}.`);
      else if (!away.isConnected) main.replaceChildren(away);
      write(away, board.isConnected ? `${text}, and shows what it last knew.` : `${text}.`);
    },
    refused: signOut,
  });
  const parts = [Mistakes, Keeping, Serving, Upload, Jobs].map((Part) => new Part(current));
  const board = h("div", { class: "board", tabindex: "-1" }, ...parts.map((part) => part.element));
  session = current;
  session.follow();
}

// A file dropped beside the target would otherwise take the page's place.
for (const type of ["dragover", "drop"]) addEventListener(type, (event) => event.preventDefault());
document.querySelector("header > button")?.before(links);
leave.hidden = true;
const token = storedToken();
if (token) begin(token);
else signOut("");
