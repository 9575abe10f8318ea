// The offline pack's one button, with its progress bar. It takes its look from where it is put.
import { button, h } from "./dom";
import { downloadPack, knownPackState, type PackState, pausePack, removePack, watchPack } from "./pack-store";

const megabytes = (bytes: number) => `${Math.ceil(bytes / 1e6)} MB`;

function offer({ ready, downloading, have, size }: PackState): [label: string, action: () => unknown] {
  if (downloading) return ["Pause the download", pausePack];
  if (ready) return ["Remove the offline pack", removePack];
  if (have > 0) return [`Resume the offline pack (${megabytes(size - have)} left)`, downloadPack];
  return [`Get the offline pack (${megabytes(size)})`, downloadPack];
}

export function packControl(): HTMLElement {
  const title = "Real clang, kept in this browser: it compiles and runs your program with no network.";
  // One button throughout, so that the keyboard's focus stays on it.
  const action = button({ class: "quiet", title }, () => offer(knownPackState())[1]());
  const bar = h("progress", { "aria-label": "Download of the offline pack" });
  const note = h("span", { "aria-live": "polite" });
  const control = h("div", { class: "pack" }, note, bar, action);
  // Set through the object, which a policy against inline styles allows.
  Object.assign(control.style, { display: "flex", flexWrap: "wrap", alignItems: "center", gap: "0 0.6em" });
  Object.assign(bar.style, { width: "8em", accentColor: "var(--accent)" });

  const draw = () => {
    const state = knownPackState();
    const said = state.problem || (state.ready ? "The offline pack is ready." : "");
    if (note.textContent !== said) note.textContent = said;
    Object.assign(bar, { max: state.size, value: state.have });
    bar.style.display = state.downloading ? "" : "none";
    action.style.display = state.usable ? "" : "none";
    action.textContent = offer(state)[0];
  };
  control.addEventListener("redraw", draw);
  redrawWhileAlive(new WeakRef(control));
  draw();
  return control;
}

/** The store outlives elements, and must not keep them alive. */
function redrawWhileAlive(control: WeakRef<HTMLElement>): void {
  const stop = watchPack(() => control.deref()?.dispatchEvent(new Event("redraw")) ?? stop());
}
