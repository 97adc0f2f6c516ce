/** @import { AnyModel } from "@anywidget/types" */
/** @import { Message, Reply } from "./protocol" */
/** @typedef {Reply & { file?: DataView }} Answer */

export const randomId = () => Math.random().toString(36).slice(2, 10);

/**
 * One view's line to the kernel. Every message goes down the same channel, so they take effect in the order made.
 */
export class Connection {
  viewer = randomId();
  /** @type {Map<string, { resolve: (answer: Answer) => void, answer: Promise<Answer>, isQuiet: boolean }>} */
  #waiting = new Map();
  /** @type {Set<(answer: Answer, isMine: boolean) => void>} */
  #listeners = new Set();
  /** @type {Map<string, { next: Message | null, resolve: (answer: Answer | null) => void }>} */
  #streams = new Map();
  #sent = 0;

  /**
   * @param {AnyModel<any>} model
   * @param {(isBusy: boolean) => void} onBusy
   */
  constructor(model, onBusy) {
    this.model = model;
    this.onBusy = onBusy;
    model.on("msg:custom", (reply, [file] = []) => this.#receive({ ...reply, file }));
  }

  /**
   * Hears every reply, also those that other views asked for, and those that nobody did.
   * @param {(answer: Answer, isMine: boolean) => void} listener
   */
  listen(listener) {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  /** @param {Message} message */
  send(message) {
    // A move that is still held back was made first, and so goes first.
    for (const stream of this.#streams.values()) {
      if (stream.next) this.#post(stream.next, stream.next.type === "Hover").then(stream.resolve);
      stream.next = null;
    }
    return this.#post(message, false);
  }

  /**
   * A question whose answer nobody is kept waiting for.
   * @param {Message} message
   */
  ask(message) {
    return this.#post(message, true);
  }

  /**
   * For moves that come faster than the kernel answers: one of a kind is under way, and only the latest waits.
   * @param {Message} message
   * @returns {Promise<Answer | null>} Null if a later move took this one's place.
   */
  stream(message) {
    return new Promise((resolve) => {
      const underWay = this.#streams.get(message.type);
      if (underWay) {
        if (underWay.next) underWay.resolve(null);
        Object.assign(underWay, { next: message, resolve });
      } else {
        this.#streams.set(message.type, { next: message, resolve });
        this.#drain(message.type);
      }
    });
  }

  /** Waits for the answers to all that has been asked so far. */
  allAnswered() {
    return Promise.all([...this.#waiting.values()].map(({ answer }) => answer));
  }

  /** @param {string} type */
  async #drain(type) {
    for (let stream = this.#streams.get(type); stream?.next; ) {
      const { next, resolve } = stream;
      stream.next = null;
      resolve(await this.#post(next, type === "Hover"));
    }
    this.#streams.delete(type);
  }

  /**
   * @param {Message} message
   * @param {boolean} isQuiet
   * @returns {Promise<Answer>}
   */
  #post(message, isQuiet) {
    const ticket = `${this.viewer}-${this.#sent++}`;
    let resolve = (/** @type {Answer} */ _) => {};
    const answer = new Promise((settle) => {
      resolve = settle;
    });
    this.#waiting.set(ticket, { resolve, answer, isQuiet });
    this.#showBusy();
    this.model.send({ message, ticket });
    return answer;
  }

  /** @param {Answer} answer */
  #receive(answer) {
    const asked = this.#waiting.get(answer.ticket ?? "");
    this.#waiting.delete(answer.ticket ?? "");
    for (const listener of this.#listeners) listener(answer, Boolean(asked));
    asked?.resolve(answer);
    this.#showBusy();
  }

  #showBusy() {
    // The kernel may be running a cell, and so cannot say itself that it is busy.
    this.onBusy([...this.#waiting.values()].some((asked) => !asked.isQuiet));
  }
}
