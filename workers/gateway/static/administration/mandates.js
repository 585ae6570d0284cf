// An edit and an import both show what they would change, and do it only when that is confirmed.
import { changeThen } from "../actions.js";
import { call, patiently, showProblem } from "../api.js";
import { element, fromTemplate, make } from "../elements.js";

const MOST_LISTED = 200;
const [editor, dialog] = ["editor", "changes"].map(element);

const tierInWords = ({ holders, need, up_to, policy }) =>
  `${need} of ${holders.join(", ")} ${up_to ? `up to ${up_to}` : "without limit"}${policy ? `, under ${policy}` : ""}`;
const inWords = (mandate) => mandate.tiers.map(tierInWords).join("; ");

async function propose(method, url, body, then) {
  showProblem("");
  const { added, changed, unchanged, warnings } = await patiently(() => call(method, `${url}?dry_run=true`, body));
  const changes = [
    ...changed.map(({ before, after }) => `${after.account} changes from “${inWords(before)}” to “${inWords(after)}”.`),
    ...added.map((mandate) => `${mandate.account} is new: ${inWords(mandate)}.`),
  ];
  dialog.querySelector("h2").textContent = `${added.length} new, ${changed.length} changed, ${unchanged} unchanged`;
  dialog.querySelector("ul").replaceChildren(...itemsOf(warnings, "caution"), ...itemsOf(changes, ""));
  dialog.querySelector("[value=apply]").disabled = !changes.length;
  dialog.returnValue = "";
  dialog.onclose = () => dialog.returnValue && changeThen(editor, () => call(method, url, body), () => location.assign(then));
  dialog.showModal();
}

function itemsOf(lines, className) {
  const rest = lines.length > MOST_LISTED ? [`And ${lines.length - MOST_LISTED} more.`] : [];
  return [...lines.slice(0, MOST_LISTED), ...rest].map((textContent) => make("li", { textContent, className }));
}

function tierOf(fields) {
  const value = (name) => fields.querySelector(`[name=${name}]`).value;
  const holders = value("holders").split("\n").map((line) => line.trim()).filter(Boolean);
  return { holders, need: Number(value("need")), up_to: value("up_to") || null, policy: value("policy") || null };
}

editor.onsubmit = (event) => {
  event.preventDefault();
  const account = encodeURIComponent(editor.elements.account.value.trim());
  propose("PUT", `/api/v1/mandates/${account}`, { tiers: [...element("tiers").children].map(tierOf) }, `?starting=${account}`);
};

element("import").onchange = async ({ target }) => {
  const content = new Blob([await target.files[0].arrayBuffer()]); // a copy, so that what is applied is what was shown
  target.value = "";
  await propose("POST", "/api/v1/mandates", content, "?");
};

element("add-tier").onclick = () => element("tiers").append(fromTemplate("tier"));
element("tiers").onclick = ({ target }) => target.matches("[data-drop]") && target.closest(".tier").remove();
