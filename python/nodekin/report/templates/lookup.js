// The look-up box. Names reach the page only as text nodes, never as markup.
"use strict";

const MOST_MATCHES = 8;
const byId = (id) => document.getElementById(id);
const { names, degrees, lists, probabilities } = JSON.parse(byId("directory").textContent);
const fold = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const folded = names.slice(0, degrees.length).map(fold);

function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

const percent = new Intl.NumberFormat("en", { style: "percent", maximumSignificantDigits: 2 });
const probability = (value) => (value >= 0.995 ? "over 99%" : percent.format(value));
const score = (value) => value.toPrecision(4).replace(/^-/, "−");

// A button if the page holds the node's own lists.
function mention(node) {
  const name = element("bdi", names[node]);
  if (node >= degrees.length) return name;
  const button = element("button", name);
  button.addEventListener("click", () => {
    byId("query").value = names[node];
    byId("matches").replaceChildren();
    show(node);
    byId("chosen").tabIndex = -1;
    byId("chosen").focus();
  });
  return button;
}

function show(node) {
  const links = `${degrees[node].toLocaleString("en")} link${degrees[node] === 1 ? "" : "s"}`;
  byId("chosen").replaceChildren(element("bdi", names[node]), ` · ${links}`);
  byId("lists").hidden = false;
  byId("lists").querySelectorAll("ol").forEach((list, index) => {
    const row = lists[index][node];
    list.replaceChildren();
    for (let place = 0; place < row.length; place += 2) {
      list.append(element("li", mention(row[place]), element("span", (probabilities[index] ? probability : score)(row[place + 1]))));
    }
  });
}

// The name as typed comes first, then in any letter case, then names that start with it or hold it.
function search(typed) {
  const wanted = fold(typed.trim());
  const tiers = [[], [], [], []];
  folded.forEach((name, node) => {
    const tests = [names[node] === typed, name === wanted, name.startsWith(wanted), name.includes(wanted)];
    tiers[tests.indexOf(true)]?.push(node);
  });
  return tiers.flat();
}

byId("query").addEventListener("input", ({ target }) => {
  const [first, ...others] = search(target.value);
  const offered = target.value ? others.slice(0, MOST_MATCHES) : [];
  byId("matches").replaceChildren(...offered.map(mention));
  if (first !== undefined) return show(first);
  byId("chosen").textContent = "This page has no lists for a node of that name.";
  byId("lists").hidden = true;
});

byId("lookup").hidden = false;
show(0);
