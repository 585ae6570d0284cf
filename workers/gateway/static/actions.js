// A button with data-call="METHOD URL" calls the API, and then goes to data-then or reloads.
// With data-ticked="NAME" it sends the values of the ticked boxes of that name.
import { call } from "./api.js";

addEventListener("click", async (event) => {
  const action = event.target.closest("[data-call]")?.dataset;
  if (!action) return;
  const ticked = action.ticked && [...document.querySelectorAll(`[name=${action.ticked}]:checked`)].map((box) => box.value);
  const question = ticked?.length === 0 ? action.confirmNone : action.confirm;
  if (question && !confirm(question)) return;
  await call(...action.call.split(" "), ticked && { [action.ticked]: ticked });
  if (action.then) location.assign(action.then);
  else location.reload();
});
