// What every page can do with markup alone.
//
// data-call="METHOD URL" on a button or a form calls the API, and then goes to data-then or reloads. It first asks the
//   question in data-confirm, or in data-confirm-none if no box is ticked. A form sends its fields. One that the URL
//   names in braces goes there instead, and is refused if it is in the JSON list data-taken. A script can take the
//   answer, by cancelling the event `answered`. Give a form method="dialog", so that the browser never submits it.
// data-download on a link saves the file only once all of it has come.
// data-refresh="SECONDS" on an element with an id fetches that element anew, for as long as it has the attribute.
// data-outage on an element reloads the page when the outage that its text names is over.
import { call, patiently } from "./api.js";
import { reloadWithProblem, showProblem } from "./notices.js";
import { pause, recovery, reportOutage } from "./outage.js";
import { leaveFor, mayLeave } from "./session.js";

const INTERRUPTED = "Your last action was interrupted, and may not have been done. The page now shows how things stand.";

// Makes one change while `element` shows as busy. If it is not known whether it was made, the reloaded page will tell.
export async function changeThen(element, change, goOn) {
  if (element.ariaBusy) return;
  element.ariaBusy = "true";
  showProblem("");
  try {
    goOn(await change());
  } catch (error) {
    if (error.isRefusal) return showProblem(error.message);
    await recovery();
    reloadWithProblem(INTERRUPTED);
  } finally {
    element.ariaBusy = null;
  }
}

function act(element, fields) {
  const { call: action, then, taken = "[]", confirmNone } = element.dataset;
  const [method, address] = action.split(" "), [placeholder, key] = address.match(/{(\w+)}/) ?? [];
  const name = key && fields[key].trim(), body = fields && { ...fields, ...(key && { [key]: undefined }) };
  if (JSON.parse(taken).includes(name)) return showProblem(`“${name}” is there already. Change it in the list.`);
  const question = confirmNone && ![...element.elements].some(({ checked }) => checked) ? confirmNone : element.dataset.confirm;
  if (element.ariaBusy || (question && !confirm(question))) return;
  const url = key ? address.replace(placeholder, encodeURIComponent(name)) : address;
  changeThen(element, () => call(method, url, body), (answer) => {
    if (!element.dispatchEvent(new CustomEvent("answered", { detail: answer, cancelable: true }))) return;
    if (then) location.assign(then);
    else location.reload();
  });
}

// Numbers and ticks keep their types, and boxes that have a value give the list of those that are ticked.
function fieldsOf(form) {
  const fields = {};
  for (const input of [...form.elements].filter(({ name }) => name)) {
    const { name, type, value, checked } = input;
    if (type === "checkbox" && input.hasAttribute("value")) fields[name] = [...(fields[name] ?? []), ...(checked ? [value] : [])];
    else fields[name] = { checkbox: checked, number: input.valueAsNumber }[type] ?? value;
  }
  return fields;
}

async function download(link) {
  if (link.ariaBusy) return;
  link.ariaBusy = "true";
  showProblem("");
  try {
    const read = async (response) => [await response.blob(), response.headers.get("Content-Disposition")];
    const [file, disposition] = await call("GET", link.href, undefined, { read, signal: null }); // it may take minutes
    const name = disposition.match(/filename="(.*?)"/)?.[1] ?? "", href = URL.createObjectURL(file);
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60000);
  } catch (error) {
    showProblem(`The export could not be finished, and no file was saved. ${error.isOutage ? "Try again." : error.message}`);
  } finally {
    link.ariaBusy = null;
  }
}

async function keepFresh(element) {
  while (element.dataset.refresh) {
    await pause(1000 * element.dataset.refresh);
    const page = new DOMParser().parseFromString(await patiently(() => call("GET", location.href)), "text/html");
    const fresh = page.getElementById(element.id);
    if (fresh.isEqualNode(element)) continue;
    element.replaceWith(fresh);
    element = fresh;
  }
}

async function logOut() {
  if (!mayLeave()) return;
  try {
    await call("POST", "/logout");
  } catch {
    return showProblem("You could not be logged out. Try again.");
  }
  leaveFor("/login");
}

addEventListener("click", (event) => {
  const [button, link] = ["button[data-call]", "a[data-download]"].map((selector) => event.target.closest(selector));
  if (button || link) event.preventDefault();
  if (button) act(button);
  if (link) download(link);
});

addEventListener("submit", (event) => {
  if (!event.target.dataset.call) return;
  event.preventDefault();
  act(event.target, fieldsOf(event.target));
});

document.getElementById("log-out")?.addEventListener("click", logOut);
document.querySelectorAll("[data-refresh]").forEach(keepFresh);
for (const cause of document.querySelectorAll("[data-outage]")) {
  reportOutage(cause.textContent);
  recovery().then(() => location.replace(location.href));
}
