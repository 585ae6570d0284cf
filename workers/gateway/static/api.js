const csrf = document.querySelector("meta[name=csrf]")?.content;

export function showProblem(text) {
  document.getElementById("problem").textContent = text;
}

// Gives the answer as JSON or text, and throws an error with the gateway's own words and status.
export async function call(method, url, body, options = {}) {
  const isJson = body !== undefined && !(body instanceof Blob);
  const headers = { "X-CSRF-Token": csrf, ...(isJson && { "Content-Type": "application/json" }) };
  const response = await fetch(url, { method, headers, body: isJson ? JSON.stringify(body) : body, ...options });
  const answer = response.headers.get("Content-Type")?.includes("json") && response.status !== 204
    ? await response.json() : await response.text();
  if (response.ok) return answer;
  const cause = response.status === 401 ? "You are logged out. Reload the page to log in." : answer.detail;
  throw Object.assign(new Error(cause ?? response.statusText), { status: response.status });
}

addEventListener("unhandledrejection", (event) => showProblem(event.reason.message));
