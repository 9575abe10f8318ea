// Every string that reaches the page goes in as a text node, never as markup.

export type Child = Node | string | false | undefined;

export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string>,
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children.filter((child) => child !== false && child !== undefined));
  return element;
}

export function button(attributes: Record<string, string>, onClick: () => void, ...children: Child[]) {
  const element = h("button", { type: "button", ...attributes }, ...children);
  element.addEventListener("click", () => element.getAttribute("aria-disabled") !== "true" && onClick());
  return element;
}

/** Shows what stands between backquotes as code. That may itself be a backquote. */
export function sentence(message: string): HTMLElement {
  const parts = message.split(/`(.+?)`/s);
  return h("span", {}, ...parts.map((part, i) => (i % 2 ? h("code", {}, part) : part)));
}

export function svg(tag: "svg" | "path", attributes: Record<string, string>, ...children: Node[]): SVGElement {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/** Unlike `disabled`, this keeps the keyboard's place. */
export function setUsable(control: Element, usable: boolean): void {
  control.setAttribute("aria-disabled", String(!usable));
}
