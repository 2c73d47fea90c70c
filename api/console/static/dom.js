export const $ = (selector, within = document) => within.querySelector(selector);
export const all = (selector, within = document) => [...within.querySelectorAll(selector)];
export const parse = (html) => new DOMParser().parseFromString(html, "text/html");

// A form's own properties are hidden by fields of the same name.
export const idOf = (node) => node.getAttribute?.("id") ?? null;

export function debounced(job, wait) {
  let timer;
  return (...given) => {
    clearTimeout(timer);
    timer = setTimeout(job, wait, ...given);
  };
}

export function isEdited(field) {
  if (field.type === "checkbox" || field.type === "radio") return field.checked !== field.defaultChecked;
  if (field.tagName !== "SELECT") return field.matches("input, textarea") && field.value !== field.defaultValue;
  return field.selectedIndex > 0 || all("[selected]", field).length
    ? !field.selectedOptions[0]?.defaultSelected
    : false;
}

export function reveal(element) {
  for (let fold = element.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
}

export function bringIntoView(element) {
  reveal(element);
  const { top, bottom } = element.getBoundingClientRect();
  if (top < 0 || bottom > innerHeight) element.scrollIntoView({ block: bottom - top > innerHeight / 2 ? "start" : "center" });
}
