// The search box. It is on every page, so it also makes the dashboard's links open in place.

const PAUSE_MS = 200;

function followLinksInPlace() {
  if (window.ppikbFollowsLinks) return;
  window.ppikbFollowsLinks = true;
  document.addEventListener("click", (event) => {
    const link = event.target.closest?.("a.kb-link");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    go(link.href);
  });
}

function build(parentElement) {
  const hint = "Search for a protein, a complex or a GO term";
  const input = element("input", { type: "search", placeholder: hint, ariaLabel: "Search", maxLength: 200 });
  const list = element("div", { className: "kb-suggestions" });
  const root = element("div", { className: "kb-search" }, input, list);
  let timer;
  const clear = () => {
    clearTimeout(timer);
    input.value = "";
    list.replaceChildren();
    input.blur();
  };
  input.oninput = () => {
    clearTimeout(timer);
    const typed = input.value.trim();
    if (typed.length > 1) timer = setTimeout(() => root.ask(typed), PAUSE_MS);
    else list.replaceChildren();
  };
  input.onkeydown = (event) => {
    const links = [...list.children];
    const chosen = list.querySelector(".chosen");
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) {
      event.preventDefault();
      chosen?.classList.remove("chosen");
      links[links.indexOf(chosen) + step]?.classList.add("chosen");
    } else if (event.key === "Enter" && input.value.trim()) {
      go((chosen ?? pageLink("", "search", { q: input.value.trim() })).href);
      clear();
    }
  };
  list.onmousedown = (event) => event.preventDefault(); // or the list would close before the click lands
  list.onclick = () => setTimeout(clear);
  parentElement.append(root);
  return root;
}

export default function ({ parentElement, data, setStateValue }) {
  followLinksInPlace();
  const root = parentElement.querySelector(".kb-search") ?? build(parentElement);
  const [input, list] = root.children;
  root.ask = (typed) => setStateValue("typed", typed);
  if (data.typed !== input.value.trim()) return;
  list.replaceChildren(
    ...data.suggestions.map(({ kind, name, about, href }) =>
      element(
        "a",
        { className: "kb-link", href },
        element("b", {}, name),
        element("span", {}, about),
        element("i", {}, { term: "GO term", sets: "gene set" }[kind] ?? kind),
      ),
    ),
  );
}
