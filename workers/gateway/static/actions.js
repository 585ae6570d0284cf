// What every page can do with markup alone.
//
// data-call="METHOD URL" on a button or a form calls the API, and then goes to data-then or reloads. It first asks the
//   question in data-confirm, or in data-confirm-none if no box is ticked. A form sends its fields, and fills those that
//   the URL names in braces into the URL. A script can take the answer instead, by cancelling the event `answered`.
// data-download on a link saves the file only once all of it has come.
// data-refresh="SECONDS" on an element with an id fetches that element anew, for as long as it has the attribute.
// data-outage on an element reloads the page when the outage that its text names is over.
import { call, patiently } from "./api.js";
import { reloadWithProblem, showProblem } from "./notices.js";
import { pause, recovery, reportOutage } from "./outage.js";
import { leaveFor, mayLeave } from "./session.js";

const INTERRUPTED = "Your last action was interrupted, and may not have been done. The page now shows how things stand.";

async function act(element, fields) {
  const { call: action, then, confirmNone } = element.dataset;
  const question = confirmNone && ![...element.elements].some(({ checked }) => checked) ? confirmNone : element.dataset.confirm;
  if (element.ariaBusy || (question && !confirm(question))) return;
  const [method, address] = action.split(" "), body = fields && { ...fields };
  const url = address.replace(/{(\w+)}/g, (_, name) => delete body[name] && encodeURIComponent(fields[name]));
  element.ariaBusy = "true";
  showProblem("");
  try {
    const answer = await call(method, url, body);
    const isLeftToUs = element.dispatchEvent(new CustomEvent("answered", { detail: answer, cancelable: true }));
    if (isLeftToUs) then ? location.assign(then) : location.reload();
  } catch (error) {
    if (error.isRefusal) return showProblem(error.message);
    await recovery();
    reloadWithProblem(INTERRUPTED);
  } finally {
    element.ariaBusy = null;
  }
}

// Numbers and ticks keep their types. Boxes that have a value give the list of those ticked, as does a text of lines.
function fieldsOf(form) {
  const fields = {};
  for (const input of [...form.elements].filter(({ name }) => name)) {
    const { name, type, value, checked } = input;
    if (type === "checkbox" && input.hasAttribute("value")) fields[name] = [...(fields[name] ?? []), ...(checked ? [value] : [])];
    else if (type === "textarea") fields[name] = value.split("\n").map((line) => line.trim()).filter(Boolean);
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
