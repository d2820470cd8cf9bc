// The core's trees of prose and formulas. Their tags are the core's own, and an author's words are only ever text.

import type { MathNode } from "core";
import { type ComponentChild, h } from "preact";
import type { Session } from "../lens/session";
import { withTerms } from "../lens/tips";

/** With a session, the terms outside formulas can be tapped. */
export function markup(nodes: MathNode[], session?: Session): ComponentChild[] {
  return nodes.map((node) => {
    if (typeof node === "string") return session ? withTerms(node, session) : node;
    const children = markup(node.children, /^(math|code)$/.test(node.tag) ? undefined : session);
    return h(node.tag, node.attribute && Object.fromEntries([node.attribute]), ...children);
  });
}
