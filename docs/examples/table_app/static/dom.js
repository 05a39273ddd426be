// Making and changing elements. Text from players is only ever set as text.

export const $ = id => document.getElementById(id);

export function element(tag, attributes, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/** Set an element's text only if it differs, since a screen reader may repeat every change. */
export function setText(id, text) {
  if ($(id).textContent !== text) $(id).textContent = text;
}

/**
 * Make a parent's children look like these nodes, by changing the ones that it has.
 * An element that was replaced would lose the focus, and any click that had begun on it.
 */
export function patch(parent, nodes) {
  nodes.forEach((wanted, index) => {
    const present = parent.childNodes[index];
    if (!present) parent.append(wanted);
    else if (present.nodeName !== wanted.nodeName) present.replaceWith(wanted);
    else if (!present.isEqualNode(wanted)) patchNode(present, wanted);
  });
  while (parent.childNodes.length > nodes.length) parent.lastChild.remove();
}

function patchNode(present, wanted) {
  if (present.nodeType !== Node.ELEMENT_NODE) {
    present.nodeValue = wanted.nodeValue;
    return;
  }
  for (const name of present.getAttributeNames()) {
    if (!wanted.hasAttribute(name)) present.removeAttribute(name);
  }
  for (const {name, value} of wanted.attributes) {
    if (present.getAttribute(name) !== value) present.setAttribute(name, value);
  }
  patch(present, [...wanted.childNodes]);
}
