// Small helpers for the pages that build their own elements.
export const element = (id) => document.getElementById(id);
export const fromTemplate = (id) => document.importNode(element(id).content.firstElementChild, true);
export const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

export function setAttributes(target, attributes) {
  for (const [name, value] of Object.entries(attributes)) target.setAttribute(name, value);
}
