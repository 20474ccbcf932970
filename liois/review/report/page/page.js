// The desk: one row at a time, answered by click, touch or key.
//
// `open(store)` starts it. The store, from live.js or offline.js, keeps the answers:
//   turn({ list, answer, show }) stores the `answer`, if any, and only then returns what to show:
//     { card, verdict } for the row `show` or else the next one, or { idle } with why there is none
//   answers() returns this checker's [{ row, verdict, heading, summary }], oldest first

// A second press this soon after a row appears was meant for the row before it.
const SEEN_AFTER_MS = 300;
const ANSWERS_LISTED = 100;

const all = (selector) => [...document.querySelectorAll(selector)];
const byId = (id) => document.getElementById(id);
const wordFor = (verdict) => document.querySelector(`#choices [value=${verdict}] span`).textContent;

const desk = {
  store: null,
  checker: "",
  list: "queue",
  view: "about",
  turn: {},
  busy: false,
  seen: false,
  // For each answer, the one that undoes it.
  undos: [],
};

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function say(id, text) {
  Object.assign(byId(id), { textContent: text, hidden: !text });
}

function offer(file, name) {
  element("a", { href: URL.createObjectURL(file), download: name }).click();
}

// Wrap what the user sets off, so that a failure is shown.
function reporting(action) {
  return async (event) => {
    if (event?.type === "submit") event.preventDefault();
    say("trouble", "");
    try {
      await action(event);
    } catch (error) {
      say("trouble", error.message);
    }
  };
}

// A sandboxed viewer refuses all storage. These say so by returning undefined and false.
function recall(storage, key) {
  try {
    return JSON.parse(window[storage].getItem(key));
  } catch {
    return undefined;
  }
}

function remember(storage, key, value) {
  try {
    window[storage].setItem(key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

// Views

function reveal(view) {
  desk.view = document.body.dataset.view = view;
  for (const section of all("main > section")) section.hidden = section.id !== view;
  for (const tab of all("nav button")) {
    const { view: own, list = desk.list } = tab.dataset;
    tab.setAttribute("aria-current", own === view && list === desk.list);
  }
  document.querySelector("main").scrollTop = 0;
  dispatchEvent(new CustomEvent("view", { detail: view }));
}

async function go({ view, list }) {
  desk.list = list ?? desk.list;
  if (!desk.checker && ["check", "answers", "save"].includes(view)) {
    reveal("about");
    byId("name").focus();
  } else if (view === "check") {
    await takeTurn({});
  } else {
    if (view === "answers") await listAnswers(ANSWERS_LISTED);
    reveal(view);
  }
}

async function listAnswers(most) {
  const wanted = byId("filter").value;
  const answers = (await desk.store.answers()).filter((each) => !wanted || each.verdict === wanted);
  const items = answers.slice(-most).reverse().map(({ row, verdict, heading, summary }) =>
    element("li", {}, element("button", { onclick: reporting(() => takeTurn({ show: row })) },
      element("b", {}, wordFor(verdict)),
      element("span", { className: "quiet" }, heading),
      element("span", { dir: "auto" }, summary))));
  byId("given").replaceChildren(...(items.length ? items : [element("li", {}, "None yet.")]));
  byId("older").hidden = answers.length <= most;
  byId("older").onclick = reporting(() => listAnswers(5 * most));
}

// The row

function drawCard() {
  const { card, idle } = desk.turn;
  say("idle", idle);
  byId("card").hidden = !card;
  if (!card) return;
  byId("card").dataset.row = card.row;
  byId("heading").textContent = card.heading;
  say("dispute", card.dispute);
  byId("fields").replaceChildren(...card.fields.map(({ name, text, kind }) =>
    element("div", { className: kind },
      element("dt", { dir: "auto" }, name),
      element("dd", { dir: "auto" }, text))));
  byId("card").scrollTop = 0;
  byId("card").focus();
}

function drawButtons() {
  for (const button of all("#choices [value]")) {
    button.disabled = !desk.turn.card;
    button.setAttribute("aria-disabled", !desk.seen);
    button.setAttribute("aria-pressed", button.value === desk.turn.verdict);
  }
  byId("undo").disabled = !desk.undos.length;
}

// The row stays, and nothing else is taken, until the store has the answer.
async function takeTurn(request, whenStored = () => {}) {
  if (desk.busy) return;
  desk.busy = true;
  try {
    desk.turn = await desk.store.turn({ list: desk.list, ...request });
  } finally {
    desk.busy = false;
  }
  byId("last").textContent = desk.turn.verdict ? "You answered this row before." : "";
  whenStored();
  desk.seen = false;
  reveal("check");
  drawCard();
  drawButtons();
  const shown = desk.turn;
  setTimeout(() => {
    desk.seen ||= desk.turn === shown;
    drawButtons();
  }, SEEN_AFTER_MS);
  dispatchEvent(new CustomEvent("turn", { detail: request }));
}

async function answer(verdict) {
  const { card, verdict: before } = desk.turn;
  if (!card || !desk.seen) return;
  await takeTurn({ answer: { row: card.row, verdict } }, () => {
    desk.undos.push({ row: card.row, verdict: before ?? "withdrawn" });
    byId("last").textContent = `Your last answer was "${wordFor(verdict)}", to ${card.heading}.`;
  });
}

async function undo() {
  const undoing = desk.undos.at(-1);
  if (!undoing) return;
  await takeTurn({ answer: undoing, show: undoing.row }, () => {
    desk.undos.pop();
    byId("last").textContent = "Your last answer, to this row, was taken back.";
  });
}

const KEYS = { y: () => answer("yes"), n: () => answer("no"), s: () => answer("unsure"), u: undo };

// A Latin layout goes by the letter. Any other goes by the key's place on a US keyboard.
function letterOf({ key, code }) {
  const isOtherScript = /^(?!\p{Script=Latin})[\p{L}\p{M}]+$/u.test(key);
  return (isOtherScript ? code.replace(/^Key/, "") : key).toLowerCase();
}

async function begin(checker) {
  desk.checker = byId("who").textContent = byId("name").value = checker;
  desk.undos = (await desk.store.answers()).map(({ row }) => ({ row, verdict: "withdrawn" }));
  await takeTurn({});
}

function open(store) {
  desk.store = store;
  for (const tab of all("button[data-view]")) tab.onclick = reporting(() => go(tab.dataset));
  for (const button of all("#choices [value]")) {
    // The second click of a double one never answers, however slow it is.
    button.onclick = reporting((click) => click.detail < 2 && answer(button.value));
  }
  byId("undo").onclick = reporting(undo);
  byId("filter").onchange = reporting(() => listAnswers(ANSWERS_LISTED));
  addEventListener("keydown", (event) => {
    const isPlain = !(event.ctrlKey || event.metaKey || event.altKey || event.repeat);
    const action = desk.view === "check" && isPlain && KEYS[letterOf(event)];
    if (action) reporting(action)();
  });
  // A sandboxed viewer lets no form be submitted, but the press of its button still arrives.
  byId("start").querySelector("button").onclick = reporting(async (click) => {
    click.preventDefault();
    byId("name").value = byId("name").value.trim();
    if (byId("start").reportValidity()) await begin(store.signIn(byId("name").value));
  });
  reveal("about");
}

