// Notices that the session has ended, also on a page that nobody touches, and leads to the login.
import { NO_ANSWER, isOutage, reportOutage } from "./outage.js";

const CHECK_MS = 10000;
const otherTabs = new BroadcastChannel("paraph-session");
const guards = [];
let loggingIn = null, isLeaving = false;

// The name and the CSRF token of the person for whom this page was made.
export const session = { ...document.querySelector("meta[name=session]")?.dataset };

// While `hasUnsent()` is true, leaving the page warns, and an ended session loses nothing.
export const guardUnsent = (hasUnsent) => guards.push(hasUnsent);
const holdsUnsent = () => !isLeaving && guards.some((hasUnsent) => hasUnsent());

// Resolves once the page's person is logged in. Otherwise the page is left, and it never does.
export async function confirmSession() {
  const response = await fetch("/session", { signal: AbortSignal.timeout(CHECK_MS * 2) }).catch(() => null);
  if (isOutage(response?.status ?? 0)) {
    const answer = await response?.json().catch(() => null);
    return reportOutage(answer?.detail ?? NO_ANSWER);
  }
  if (response.status !== 401 && !response.ok) return;
  const current = response.ok ? await response.json() : null;
  if (current?.name === session.name) return void Object.assign(session, current);
  if (holdsUnsent()) return (loggingIn ??= logInAgain().finally(() => (loggingIn = null)));
  const here = location.pathname + location.search;
  return leaveFor(current ? here : `/login?${new URLSearchParams({ then: here, ended: true })}`);
}

export function leaveFor(address) {
  isLeaving = true;
  document.body.classList.add("logged-out"); // hides the pictures, since the next page may be slow to come
  location.replace(address);
  return new Promise(() => {});
}

export const mayLeave = () => !holdsUnsent() || confirm("This page has work that was not sent. Leave it all the same?");

async function logInAgain() {
  const dialog = document.importNode(document.getElementById("login-again").content.firstElementChild, true);
  const form = dialog.querySelector("form"), complaint = form.querySelector("[role=alert]");
  document.body.classList.add("logged-out");
  document.body.append(dialog);
  dialog.onclose = () => dialog.showModal(); // Escape must not close it
  dialog.showModal();
  let current = null;
  while (!current) {
    await new Promise((resolve) => (form.onsubmit = (event) => resolve(event.preventDefault())));
    try {
      current = await logIn(new FormData(form));
    } catch (error) {
      Object.assign(complaint, { hidden: false, textContent: error.cause ?? NO_ANSWER });
    }
  }
  if (current.name !== session.name) return leaveFor("/"); // one person's work is not sent under another's name
  Object.assign(session, current);
  document.body.classList.remove("logged-out");
  dialog.remove();
}

// Submits the login page's own form, without leaving this page.
async function logIn(fields) {
  const pageOf = async (response) => new DOMParser().parseFromString(await response.text(), "text/html");
  fields.set("csrf", (await pageOf(await fetch("/login"))).querySelector("[name=csrf]").value);
  fields.set("then", "/session");
  const response = await fetch("/login", { method: "POST", body: new URLSearchParams(fields) });
  if (response.ok) return response.json();
  throw new Error("The login was refused.", { cause: (await pageOf(response)).querySelector(".bad")?.textContent });
}

if (session.name) {
  setInterval(confirmSession, CHECK_MS);
  otherTabs.onmessage = confirmSession;
  document.addEventListener("visibilitychange", () => document.hidden || confirmSession());
  addEventListener("pageshow", (event) => event.persisted && confirmSession());
  addEventListener("beforeunload", (event) => holdsUnsent() && event.preventDefault());
  // No key may act on what is hidden behind the login.
  addEventListener("keydown", (event) => loggingIn && event.stopImmediatePropagation(), { capture: true });
} else if (location.pathname === "/login") {
  otherTabs.postMessage("The session may have ended.");
}
