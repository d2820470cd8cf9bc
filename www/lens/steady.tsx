// A frame of a drag, or of a script's animation, changes little of the page, and the rest is left alone.

import { Component, type ComponentChildren } from "preact";
import type { Session } from "./session";

interface Props {
  session: Session;
  /** All that its children show. */
  showing: unknown[];
  children: ComponentChildren;
}

/** After any other input it renders, which also puts back a control whose change the core has refused. */
export class Steady extends Component<Props> {
  override shouldComponentUpdate({ session, showing }: Props): boolean {
    const shown = this.props.showing;
    return !session.isStreaming || showing.length !== shown.length || showing.some((it, place) => it !== shown[place]);
  }

  override render(): ComponentChildren {
    return this.props.children;
  }
}
