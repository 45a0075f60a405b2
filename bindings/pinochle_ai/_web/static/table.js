// Sends each button's command to the server, and shows what comes back.
const desk = document.getElementById("desk");
const message = document.getElementById("message");
const SETTINGS = ["level", "speed", "tutor"]; // that the browser remembers
const drafts = new Map(); // what was typed and not yet sent, by part
let revision = ""; // of the table that is shown
let place = 0; // of the keyboard in the hand
let queue = Promise.resolve();

function send(command) {
  const body = new FormData(desk);
  body.set("do", command);
  for (const name of SETTINGS) {
    if (body.has(name)) localStorage[name] = body.get(name);
    else if (name in localStorage) body.set(name, localStorage[name]);
  }
  desk.ariaBusy = true;
  const mine = (queue = queue.then(async () => {
    body.set("desk", sessionStorage.desk ?? "");
    body.set("revision", revision);
    if (/^(review|mistake)/.test(command)) message.textContent = "Reviewing takes a second or two for each deal…";
    try {
      await show(await ask(body), command);
      // On a phone, the answer may lie far from the button.
      const answer = command === "analyse" ? "#hint" : /^(game:|review|resume:|start)/.test(command) && "header";
      if (answer) desk.querySelector(answer)?.scrollIntoView({ block: "nearest" });
    } catch (error) {
      message.textContent = error.message;
    }
    if (queue === mine) desk.ariaBusy = false;
  }));
}

async function ask(body) {
  const response = await fetch("do", { method: "POST", body, headers: { "X-Token": localStorage.token ?? "" } }).catch(() => {
    throw new Error("The server does not answer, or the file is too large for it. Your games are saved.");
  });
  if (response.status === 413) throw new Error("That is too large. Open a large file with: pinochle serve FILE");
  const reply = await response.json();
  if (reply.error) throw new Error(reply.error);
  return reply;
}

async function show(reply, command) {
  revision = reply.revision;
  sessionStorage.desk = reply.desk;
  message.textContent = reply.notice ?? "";
  const focused = document.activeElement;
  const hadKeys = focused.matches(":focus-visible");
  if (cards().includes(focused)) place = cards().indexOf(focused);
  for (const frame of reply.pause ? (reply.frames ?? []) : []) {
    document.getElementById("felt").innerHTML = frame;
    await new Promise((resolve) => setTimeout(resolve, reply.pause));
  }
  redraw(reply.html, /^(show|tab:)/.test(command));
  aimAt(desk.querySelector("[data-cards]"));
  if (hadKeys || command === "retry") successorOf(focused, command)?.focus({ preventScroll: true });
  if (reply.download) download(reply.download);
  if (reply.link) await share(location.origin + "/" + reply.link);
}

function redraw(html, keepsDrafts) {
  const part = () => desk.querySelector("header [aria-current=true]")?.value;
  const fields = () => [...desk.querySelectorAll(".field > :not([type=file])")];
  const edited = fields().filter((field) => field.value !== field.defaultValue);
  drafts.set(part(), new Map(keepsDrafts ? edited.map((field) => [field.name, field.value]) : []));
  const open = [...desk.querySelectorAll("details[open]")].map((one) => one.id);
  const scrolled = desk.querySelector("#list")?.scrollTop;
  desk.innerHTML = html;
  for (const one of desk.querySelectorAll("details")) one.open = open.includes(one.id);
  scrollList(desk.querySelector("#list"), scrolled);
  if (!keepsDrafts) drafts.delete(part());
  for (const field of fields()) field.value = drafts.get(part())?.get(field.name) ?? field.value;
}

// It stays where it was, unless that hides the present move.
function scrollList(list, top = 0) {
  if (!list) return;
  const now = list.querySelector("[aria-current=true]")?.closest("tr").offsetTop;
  const hidden = now < top || now > top + list.clientHeight - 20;
  list.scrollTop = hidden ? now - list.clientHeight / 2 : top;
}

const cards = () => [...desk.querySelectorAll("#felt button.card:enabled")];

// Every control is drawn anew, so the keyboard needs a place to go on from.
function successorOf(old, command) {
  const controls = [...desk.querySelectorAll("button:enabled, input, select")];
  const sameKey = (one) => one.ariaKeyShortcuts && one.ariaKeyShortcuts === old.ariaKeyShortcuts;
  const same = (one) => one.name === old.name && (one.name !== "do" || one.value === old.value);
  const plays = /^(play:|insist:|reconsider|retry|next|start|resume:)/.test(command);
  return (
    desk.querySelector("#warning button") ??
    (command.startsWith("review") ? desk.querySelector("[value=mistake]") : undefined) ??
    (plays ? undefined : (controls.find(sameKey) ?? controls.find(same))) ??
    cards()[Math.min(place, cards().length - 1)] ??
    desk.querySelector("#declarations button, #ending button, .palette button:enabled") ??
    desk.querySelector("main button:enabled")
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

// The arrows move along the hand, the palette or the melds. From elsewhere they go there, unless they have another job.
function moveAlong(target, key, command) {
  const stride = { ArrowLeft: -1, ArrowRight: 1 }[key];
  const row = [...cards(), ...desk.querySelectorAll(".palette button:enabled, #declarations button")];
  const at = row.indexOf(target);
  if (!stride || !row.length || (at < 0 && command)) return false;
  row.at(at < 0 ? Math.min(stride, 0) : (at + stride) % row.length).focus();
  return true;
}

function followLink() {
  const text = location.hash.slice(1);
  // Kept for this port alone, unlike a cookie, and out of the address, so that a link does not give it away.
  localStorage.token = new URLSearchParams(location.search).get("token") ?? localStorage.token ?? "";
  history.replaceState(null, "", location.pathname);
  send("show");
  if (text) send(`link:${new URLSearchParams(`text=${text}`).get("text")}`);
}

desk.addEventListener("submit", (event) => {
  event.preventDefault();
  obey(event.submitter.value);
});
desk.addEventListener("click", (event) => {
  // A double click must not play the card or the meld that has taken the first one's place.
  if (event.detail > 1 && /^(play|add):/.test(event.target.closest("button")?.value)) event.preventDefault();
  if (event.target.dataset.do) obey(event.target.dataset.do);
});
desk.addEventListener("focusin", ({ target }) => target.dataset.cards && aimAt(target));
desk.addEventListener("change", ({ target }) => {
  if (target.type === "file") send("open");
  else if ("redraws" in target.dataset) send("show");
});
document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (event.altKey || event.ctrlKey || event.metaKey || target.matches("textarea, select")) return;
  let command = desk.querySelector(`[aria-keyshortcuts="${CSS.escape(key)}"]:enabled`)?.value;
  if (!target.matches("input") && moveAlong(target, key, command)) return event.preventDefault();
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
