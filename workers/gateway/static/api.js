// Calls the gateway, and tells a refusal from a call whose answer was lost.
import { showProblem } from "./notices.js";
import { NO_ANSWER, isOutage, recovery, reportOutage } from "./outage.js";
import { confirmSession, guardUnsent, session } from "./session.js";

export { guardUnsent, recovery, showProblem };

const TIMEOUT_MS = 60000; // longer than the gateway itself waits for a store
const SLOWEST_BYTES_PER_MS = 10;
const PAGE_FAULT = "Something went wrong on this page. Reload it, and check what was done.";

// Its message is for people. The status is 0 where no answer came.
export class CallError extends Error {
  constructor(status, detail) {
    super(detail ?? (isOutage(status) ? NO_ANSWER : "The server could not do that."));
    this.status = status;
    this.isRefusal = status >= 400 && status < 500; // only then is it certain that nothing was done
    this.isOutage = isOutage(status);
  }
}

// Gives the answer as JSON or text. `options` are those of fetch, and `read`, which takes the response instead.
export async function call(method, url, body, options = {}) {
  const { csrf } = session;
  try {
    return await send(method, url, body, options);
  } catch (error) {
    if (error.isOutage) reportOutage(error.message);
    if (error.status === 401 || error.status === 403) await confirmSession();
    if (!error.isRefusal || session.csrf === csrf) throw error;
    return call(method, url, body, options); // the same person has logged in again
  }
}

// Repeats a call until it is answered. That is only for calls which do no harm when they arrive twice.
export async function patiently(calling) {
  while (true) {
    try {
      return await calling();
    } catch (error) {
      if (!error.isOutage) throw error;
      await recovery();
    }
  }
}

async function send(method, url, body, { read = contentOf, ...options }) {
  const isJson = body !== undefined && !(body instanceof Blob);
  const request = {
    method,
    headers: { "X-CSRF-Token": session.csrf, ...(isJson && { "Content-Type": "application/json" }) },
    body: isJson ? JSON.stringify(body) : body,
    signal: AbortSignal.timeout(TIMEOUT_MS + Math.round((body?.size ?? 0) / SLOWEST_BYTES_PER_MS)),
    ...options,
  };
  const lost = () => Promise.reject(new CallError(0));
  const response = await fetch(url, request).catch(lost);
  if (response.ok) return read(response).catch(lost);
  const answer = await response.json().catch(() => ({})); // a proxy's own error page is no JSON
  throw new CallError(response.status, response.status === 401 ? "Your session has ended." : answer.detail);
}

function contentOf(response) {
  return response.headers.get("Content-Type")?.includes("json") && response.status !== 204 ? response.json() : response.text();
}

addEventListener("unhandledrejection", (event) => {
  const { reason } = event;
  if (!(reason instanceof CallError)) return showProblem(PAGE_FAULT);
  event.preventDefault();
  if (!reason.isOutage) showProblem(reason.message); // an outage has its banner
});
