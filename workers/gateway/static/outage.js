// A banner that is shown for as long as the gateway or one of its stores does not answer.
const RETRY_MS = 1500, PROBE_TIMEOUT_MS = 20000;
export const NO_ANSWER = "The server cannot be reached just now.";
const banner = document.getElementById("outage");
let ending = null;

export const isOutage = (status) => [0, 502, 503, 504].includes(status);
export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

// Resolves when the outage is over, and at once if there is none.
export const recovery = () => ending ?? Promise.resolve();

export function reportOutage(cause) {
  banner.textContent = `${cause} This message goes when it is back.`;
  banner.hidden = false;
  ending ??= watch();
}

async function watch() {
  do await pause(RETRY_MS);
  while (isOutage(await probe()));
  banner.hidden = true;
  ending = null;
}

function probe() {
  const asking = fetch("/session?check_stores=true", { signal: AbortSignal.timeout(PROBE_TIMEOUT_MS) });
  return asking.then((response) => response.status, () => 0);
}
