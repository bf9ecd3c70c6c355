/** Trusted HTML. Only this module creates `Markup`, so all other text is escaped on interpolation. */
export interface Markup {
  readonly html: string;
}

type Content = Markup | string | number | false | undefined | Content[];

function renderContent(content: Content): string {
  if (Array.isArray(content)) return content.map(renderContent).join('');
  if (typeof content === 'object') return content.html;
  if (content === false || content === undefined) return '';
  return String(content).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** A template tag that escapes every interpolated value other than `Markup`. */
export function html(strings: TemplateStringsArray, ...contents: Content[]): Markup {
  return { html: String.raw({ raw: strings }, ...contents.map(renderContent)) };
}

/** Serializes an SVG node. linkedom's `outerHTML` would leave `&` and `<` unescaped in attribute values. */
export function serializeNode(node: Node): Markup {
  if (node.nodeType !== node.ELEMENT_NODE) return html`${node.textContent ?? ''}`;
  const { localName, attributes, childNodes } = node as Element;
  const attributeList = Array.from(attributes, ({ name, value }) => html` ${name}="${value}"`);
  return html`<${localName}${attributeList}>${Array.from(childNodes, serializeNode)}</${localName}>`;
}
