// The message at the top of the page. It stays until it is dismissed or replaced.
const problem = document.getElementById("problem");
const CARRIED = "paraph-problem";

export function showProblem(text) {
  problem.querySelector("span").textContent = text;
  problem.hidden = !text;
}

export function reloadWithProblem(text) {
  sessionStorage.setItem(CARRIED, text);
  location.reload();
}

problem.querySelector("button").onclick = () => showProblem("");
showProblem(sessionStorage.getItem(CARRIED) ?? "");
sessionStorage.removeItem(CARRIED);
