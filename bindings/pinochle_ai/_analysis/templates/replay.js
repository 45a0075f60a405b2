const choice = document.getElementById("deal");
const deals = [...document.querySelectorAll("section")];
let step = 0;

function show(wanted) {
  const deal = deals[choice.selectedIndex];
  const steps = deal.querySelectorAll(".step");
  step = Math.max(0, Math.min(wanted, steps.length - 1));
  deals.forEach((other) => (other.hidden = other !== deal));
  steps.forEach((one, index) => (one.hidden = index !== step));
  deal.querySelectorAll("[data-step]").forEach((move) => move.setAttribute("aria-current", +move.dataset.step === step));
  history.replaceState(null, "", `#${choice.value}-${step}`);
}

function followAddress() {
  const [, deal, wanted] = location.hash.match(/^#(\d+)-(\d+)$/) ?? [];
  choice.selectedIndex = Math.max(0, [...choice.options].findIndex((option) => option.value === deal));
  show(+(wanted ?? 0));
}

const strides = { Home: -Infinity, ArrowLeft: -1, ArrowRight: 1, End: Infinity };
document.addEventListener("click", ({ target }) => {
  const dataset = target.closest("button")?.dataset ?? {};
  if (dataset.step) show(+dataset.step);
  if (dataset.key) show(step + strides[dataset.key]);
});
document.addEventListener("keydown", (event) => {
  if (!(event.key in strides) || event.altKey || event.metaKey) return;
  event.preventDefault();
  show(step + strides[event.key]);
});
choice.addEventListener("change", () => show(0));
window.addEventListener("hashchange", followAddress);
followAddress();
