// A button with data-call="METHOD URL" calls the API, and then goes to data-then or reloads.
import { call } from "./api.js";

addEventListener("click", async (event) => {
  const action = event.target.closest("[data-call]")?.dataset;
  if (!action || (action.confirm && !confirm(action.confirm))) return;
  await call(...action.call.split(" "));
  if (action.then) location.assign(action.then);
  else location.reload();
});
