// Shows a new token's secret, once.
import { element } from "../elements.js";

element("new-token").addEventListener("answered", (event) => {
  event.preventDefault();
  element("secret").querySelector("code").textContent = event.detail.secret;
  element("secret").showModal();
});
element("secret").onclose = () => location.reload();
