// Take answers by click and by key, keep them in the browser, and save them as a CSV file.
// `job` comes from page.py: the file's name, its header, and each row's line for yes and for no.
const job = JSON.parse(document.getElementById("job").textContent);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const byId = (id) => document.getElementById(id);

// Every answer so far, oldest first, as [row, answer]. Undo drops the last one.
let log = [];
let saved = "[]";
let queue = document.querySelector(".queue");
let current = null;

const answers = () => new Map(log);
const decided = () => [...answers()].filter(([, answer]) => answer !== "skip");
const cards = () => all(".card", queue);

function load() {
  try {
    [log, saved] = JSON.parse(localStorage.getItem(job.storage)) ?? [log, saved];
  } catch {
    byId("forgetful").hidden = false;
  }
}

function store() {
  try {
    localStorage.setItem(job.storage, JSON.stringify([log, saved]));
  } catch {
    byId("forgetful").hidden = false;
  }
}

function draw() {
  const given = answers();
  for (const card of all(".card[data-row]")) {
    const answer = given.get(card.dataset.row);
    card.classList.toggle("current", card === current);
    for (const button of all("button", card)) {
      button.setAttribute("aria-pressed", button.value === answer);
    }
  }
  const here = cards().map((card) => given.get(card.dataset.row));
  const count = (answer) => here.filter((each) => each === answer).length;
  const done = count("yes") + count("no");
  const skipped = count("skip") ? `, ${count("skip")} skipped` : "";
  const goal = Math.max(queue.dataset.goal, done);
  byId("progress").textContent = `${done} of ${goal} answered, ${count("yes")} found${skipped}`;

  const gap = here.findIndex((answer) => answer !== "yes" && answer !== "no");
  byId("gap").hidden = !(queue.id === "audit" && gap >= 0 && gap < done);
  byId("gap").textContent = `The audit counts only up to number ${gap + 1}, until that is answered.`;
  byId("undo").disabled = !log.length;
  byId("save").disabled = !decided().length;
  byId("after").hidden = !decided().length || saved !== JSON.stringify(decided());
}

function move(card) {
  current = card ?? current;
  draw();
  current.focus({ preventScroll: true });
  current.scrollIntoView();
}

function unanswered(from = 0) {
  const given = answers();
  return cards().slice(from).find((card) => !given.has(card.dataset.row));
}

function show(list) {
  queue = list;
  for (const each of all(".queue")) each.classList.toggle("behind", each !== queue);
  for (const tab of all(".tabs button")) tab.setAttribute("aria-pressed", tab.value === queue.id);
  current = unanswered() ?? cards().at(-1);
  draw();
}

function answer(card, value) {
  log.push([card.dataset.row, value]);
  store();
  move(unanswered(cards().indexOf(card)) ?? card);
}

function undo() {
  if (!log.length) return;
  const selector = `.card[data-row="${log.pop()[0]}"]`;
  const card = queue.querySelector(selector) ?? document.querySelector(selector);
  store();
  show(card.closest(".queue"));
  move(card);
}

function save() {
  const lines = decided().map(([row, answer]) => job.lines[row][answer]);
  // The byte-order mark lets Excel show accents.
  const file = new Blob(["\ufeff", job.header, ...lines], { type: "text/csv" });
  const link = document.createElement("a");
  Object.assign(link, { href: URL.createObjectURL(file), download: job.file }).click();
  saved = JSON.stringify(decided());
  store();
  draw();
}

// A key never answers a row that is out of sight: it brings the row back first.
function answerByKey(value) {
  const { top, bottom } = current.getBoundingClientRect();
  const covered = document.querySelector(".bar").getBoundingClientRect().bottom;
  if (bottom > covered + 40 && top < innerHeight - 80) answer(current, value);
  else move(current);
}

const keys = {
  y: () => answerByKey("yes"),
  n: () => answerByKey("no"),
  s: () => answerByKey("skip"),
  u: undo,
  j: () => move(cards()[cards().indexOf(current) + 1]),
  k: () => move(cards()[cards().indexOf(current) - 1]),
};

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  keys[event.key.toLowerCase()]?.();
});
for (const card of all(".card[data-row]")) {
  card.addEventListener("click", (event) => {
    current = card;
    if (event.target.matches("button")) answer(card, event.target.value);
    else draw();
  });
}
for (const tab of all(".tabs button")) tab.onclick = () => show(byId(tab.value));
byId("undo").onclick = undo;
byId("save").onclick = save;
// The same page may be open twice.
addEventListener("storage", () => (load(), draw()));
new ResizeObserver(([bar]) => {
  document.documentElement.style.scrollPaddingTop = `${bar.target.offsetHeight + 8}px`;
}).observe(document.querySelector(".bar"));

load();
show(queue);
