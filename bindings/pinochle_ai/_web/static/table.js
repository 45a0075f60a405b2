// Sends each button's command to the server, and shows what comes back.
const desk = document.getElementById("desk");
const message = document.getElementById("message");
const PAUSE = matchMedia("(prefers-reduced-motion: reduce)").matches ? 0 : 550;
const drafts = new Map(); // what was typed and not yet sent, by part
let queue = Promise.resolve();

function send(command) {
  const body = new FormData(desk);
  body.set("do", command);
  desk.ariaBusy = true;
  const mine = (queue = queue.then(async () => {
    body.set("desk", sessionStorage.desk ?? "");
    try {
      await show(await ask(body), /^(show|tab:)/.test(command));
      // On a phone the answer lies below the table.
      if (["hint", "analyse"].includes(command)) desk.querySelector("#ranking")?.scrollIntoView({ block: "nearest" });
    } catch (error) {
      message.textContent = error.message;
    }
    if (queue === mine) desk.ariaBusy = false;
  }));
}

async function ask(body) {
  const response = await fetch("do", { method: "POST", body }).catch(() => {
    throw new Error("The server does not answer, or the file is too large for it.");
  });
  if (response.status === 413) throw new Error("That is too large. Open a large file with: pinochle serve FILE");
  const reply = await response.json();
  if (reply.error) throw new Error(reply.error);
  return reply;
}

async function show(reply, keepsDrafts) {
  sessionStorage.desk = reply.desk;
  message.textContent = reply.notice ?? "";
  const focused = document.activeElement;
  const hadKeys = focused.matches(":focus-visible");
  for (const frame of PAUSE ? (reply.frames ?? []) : []) {
    document.getElementById("felt").innerHTML = frame;
    await new Promise((resolve) => setTimeout(resolve, PAUSE));
  }
  redraw(reply.html, keepsDrafts);
  aimAt(desk.querySelector("[data-cards]"));
  if (hadKeys) successorOf(focused)?.focus();
  if (reply.download) download(reply.download);
  if (reply.link) await share(location.origin + "/" + reply.link);
}

function redraw(html, keepsDrafts) {
  const part = () => desk.querySelector("header [aria-current=true]")?.value;
  const fields = () => [...desk.querySelectorAll(".field > :not([type=file])")];
  const edited = fields().filter((field) => field.value !== field.defaultValue);
  drafts.set(part(), new Map(keepsDrafts ? edited.map((field) => [field.name, field.value]) : []));
  desk.innerHTML = html;
  if (!keepsDrafts) drafts.delete(part());
  for (const field of fields()) field.value = drafts.get(part())?.get(field.name) ?? field.value;
}

// Every control is drawn anew, so the keyboard needs a place to go on from.
function successorOf(old) {
  const controls = [...desk.querySelectorAll("button:enabled, input, select")];
  const sameKey = (one) => one.ariaKeyShortcuts && one.ariaKeyShortcuts === old.ariaKeyShortcuts;
  const same = (one) => one.name === old.name && (one.name !== "do" || one.value === old.value);
  return (
    desk.querySelector("#warning button") ??
    controls.find(sameKey) ??
    controls.find(same) ??
    desk.querySelector("main button.card:enabled, #declarations button, main button")
  );
}

function download({ name, text }) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
}

async function share(href) {
  const link = Object.assign(document.createElement("a"), { href, textContent: "This link" });
  const copied = await navigator.clipboard.writeText(href).then(() => " is copied. It", () => "");
  message.replaceChildren(link, `${copied} opens wherever pinochle serve runs on this port.`);
}

// The palette types into the field that was chosen last.
function aimAt(field) {
  desk.querySelector(".target")?.classList.remove("target");
  field?.classList.add("target");
}

function pick(card) {
  const field = desk.querySelector(".target");
  const most = +field.dataset.cards;
  field.value = most === 1 ? card : `${field.value} ${card}`.trim();
  if (field.name === "hand" && field.value.split(/\s+/).length === most) aimAt(desk.elements.upcard);
}

function obey(command) {
  if (command.startsWith("pick:")) pick(command.slice("pick:".length));
  // A command is for the table that its button was drawn on.
  else if (desk.ariaBusy !== "true") send(command);
}

function followLink() {
  const text = location.hash.slice(1);
  history.replaceState(null, "", location.pathname);
  send("show");
  if (text) send(`link:${new URLSearchParams(`text=${text}`).get("text")}`);
}

desk.addEventListener("submit", (event) => {
  event.preventDefault();
  obey(event.submitter.value);
});
desk.addEventListener("click", ({ target }) => target.dataset.do && obey(target.dataset.do));
desk.addEventListener("focusin", ({ target }) => target.dataset.cards && aimAt(target));
desk.addEventListener("change", ({ target }) => {
  if (target.type === "file") send("open");
  else if ("redraws" in target.dataset) send("show");
});
document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (event.altKey || event.ctrlKey || event.metaKey || target.matches("textarea, select")) return;
  let command = desk.querySelector(`[aria-keyshortcuts="${CSS.escape(key)}"]`)?.value;
  if (target.matches("input:not([type=checkbox], [type=file])")) {
    command = key === "Enter" && (target.dataset.enter ?? desk.querySelector(".fields .main")?.value);
  } else if (target.matches("[type=checkbox]") && key === "Enter") {
    event.preventDefault(); // or the form's first button would be pressed
    target.click();
  }
  if (!command) return;
  event.preventDefault();
  if (target.dataset.enter) desk.querySelector(`button[value=${command}]`).focus();
  obey(command);
});
window.addEventListener("hashchange", followLink);
followLink();
