import { inMegabytes, MAX_JSON_BYTES, MAX_JSON_DEPTH } from './limits.js';

export interface JsonPiece {
  line: number;
  bytes: Buffer;
  fault?: string;
}

const [LF, CR, SPACE, QUOTE, COMMA, COLON, BACKSLASH] = Buffer.from('\n\r ",:\\');
const [OPEN_LIST, CLOSE_LIST, OPEN, CLOSE] = Buffer.from('[]{}');
const BYTE_ORDER_MARK = Buffer.from('\uFEFF');
const BETWEEN = new Set([COMMA, CLOSE_LIST, ...BYTE_ORDER_MARK]);
const KEPT_OF_REFUSED = 4096;

/**
 * Finds where each value begins and ends, in JSON Lines, in a list, or in documents set one after another. It parses
 * nothing, and holds one value at a time. A broken value ends with its line, or where the next one clearly begins.
 */
export class JsonSplitter {
  private line = 1;
  private previous = 0;
  private inList = false;
  /** The value in hand: its first line, or 0 if there is none. */
  private startLine = 0;
  private held: Buffer[] = [];
  private size = 0;
  private refused = false;
  private depth = 0;
  private inString = false;
  private escaped = false;
  /** The value's last byte outside strings and spaces. */
  private last = 0;

  /** @param byLine the text is JSON Lines, so a value is its whole line, whatever its brackets say */
  constructor(private readonly byLine: boolean) {}

  read(chunk: Buffer): JsonPiece[] {
    const pieces: JsonPiece[] = [];
    let from = 0;
    for (let at = 0; at < chunk.length; at++) {
      const byte = chunk[at]!;
      if (this.startLine && this.endsBefore(byte)) this.finish(chunk.subarray(from, at), pieces);
      if (!this.startLine && this.startsAt(byte)) [this.startLine, from] = [this.line, at];
      if (this.startLine && this.endsAt(byte) && !this.byLine) {
        this.finish(chunk.subarray(from, at + 1), pieces);
      } else if (this.depth > MAX_JSON_DEPTH && !this.refused) {
        this.held.push(chunk.subarray(from, at));
        this.refuse(`JSON is nested deeper than the limit of ${MAX_JSON_DEPTH} levels`, pieces);
      }
      if (byte === CR || (byte === LF && this.previous !== CR)) this.line++;
      this.previous = byte;
    }
    if (this.startLine) this.hold(chunk.subarray(from), pieces);
    return pieces;
  }

  end(): JsonPiece[] {
    const pieces: JsonPiece[] = [];
    if (this.startLine) this.finish(Buffer.alloc(0), pieces);
    else if (this.inList)
      pieces.push({ line: this.line, bytes: Buffer.alloc(0), fault: 'the JSON list is cut short' });
    return pieces;
  }

  private startsAt(byte: number): boolean {
    if (this.byLine) return byte > SPACE! && !BYTE_ORDER_MARK.includes(byte);
    if (byte === OPEN_LIST && !this.inList) return !(this.inList = true);
    if (byte === CLOSE_LIST) this.inList = false;
    return byte > SPACE! && !BETWEEN.has(byte);
  }

  private endsBefore(byte: number): boolean {
    if (byte === LF || byte === CR) {
      const isCut = this.inString && this.startLine === this.line;
      [this.inString, this.escaped] = [false, false];
      return this.byLine || this.depth === 0 || isCut;
    }
    if (this.inString) return false;
    if (this.depth === 0) return this.inList && (byte === COMMA || byte === CLOSE_LIST);
    if (byte !== OPEN || (this.previous !== LF && this.previous !== CR)) return false;
    return this.last !== COMMA && this.last !== COLON && this.last !== OPEN_LIST;
  }

  private endsAt(byte: number): boolean {
    if (this.inString) {
      if (byte === QUOTE && !this.escaped) this.inString = false;
      this.escaped = byte === BACKSLASH && !this.escaped;
      return false;
    }
    if (byte <= SPACE!) return false;
    // Text that does not begin with a bracket is no record, and runs to the end of its line.
    const counts = this.depth > 0 || this.last === 0 || this.byLine;
    this.last = byte;
    if (byte === QUOTE) this.inString = true;
    else if ((byte === OPEN || byte === OPEN_LIST) && counts) this.depth++;
    else if ((byte === CLOSE || byte === CLOSE_LIST) && this.depth > 0) return --this.depth === 0;
    return false;
  }

  private hold(bytes: Buffer, pieces: JsonPiece[]): void {
    if (this.refused) return;
    this.held.push(bytes);
    if ((this.size += bytes.length) > MAX_JSON_BYTES)
      this.refuse(
        `one JSON value is longer than the limit of ${inMegabytes(MAX_JSON_BYTES)}; write its records as a list or as JSON Lines`,
        pieces,
      );
  }

  private refuse(fault: string, pieces: JsonPiece[]): void {
    pieces.push({
      line: this.startLine,
      bytes: Buffer.concat(this.held).subarray(0, KEPT_OF_REFUSED),
      fault,
    });
    [this.held, this.refused] = [[], true];
  }

  private finish(tail: Buffer, pieces: JsonPiece[]): void {
    this.hold(tail, pieces);
    if (!this.refused)
      pieces.push({ line: this.startLine, bytes: this.held.length > 1 ? Buffer.concat(this.held) : tail });
    this.held = [];
    this.startLine = this.size = this.depth = this.last = 0;
    this.refused = this.inString = this.escaped = false;
  }
}
