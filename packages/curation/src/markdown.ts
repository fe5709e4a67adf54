/** Something that a reply can be drafted from. */
export interface Entry {
  kind: 'document' | 'faq' | 'thread';
  /** A heading or a question. */
  title: string;
  text: string;
  location: string;
  /** For a thread: the record that asked, and when it was answered. */
  asked_in?: string;
  answered_at?: number | null;
}

/** A section is cut between paragraphs once it is longer than this, so that a reply stays on one point. */
const PASSAGE_LENGTH = 900;

const FRONT_MATTER = /^---\n[^]*?\n---\n/;
const HEADING = /^ {0,3}#{1,6}[ \t]+(.+)$/;
const FENCE = /^\s*(`{3,}|~{3,})/;
const UNDERLINE = /^ {0,3}(?:=+|-{2,})\s*$/;

interface Section {
  heading?: string;
  paragraphs: string[];
}

function sectionsOf(markdown: string): Section[] {
  const sections: Section[] = [{ paragraphs: [] }];
  let lines: string[] = [];
  let fence: string | undefined;
  const endParagraph = (): void => {
    if (lines.length > 0) sections.at(-1)!.paragraphs.push(lines.join('\n'));
    lines = [];
  };
  for (const line of markdown.split('\n')) {
    const mark = FENCE.exec(line)?.[1];
    if (fence ?? mark) {
      lines.push(line);
      fence = fence ? (mark?.startsWith(fence) ? undefined : fence) : mark;
      if (!fence) endParagraph();
      continue;
    }
    const heading = UNDERLINE.test(line) && lines.length === 1 ? lines.pop() : HEADING.exec(line)?.[1];
    if (!heading && line.trim() && !UNDERLINE.test(line)) lines.push(line);
    else endParagraph();
    if (heading) sections.push({ heading: heading.trim().replace(/ #+$/, ''), paragraphs: [] });
  }
  endParagraph();
  return sections;
}

/** A document's passages, each under its heading, or else under the file's name. */
export function passagesOf(markdown: string, file: string): Entry[] {
  const plain = markdown
    .replace(/^\uFEFF/, '')
    .replace(/\r\n?/g, '\n')
    .replace(FRONT_MATTER, '')
    // A comment is for authors, and must not reach learners.
    .replace(/<!--[^]*?-->/g, '');
  return sectionsOf(plain).flatMap(({ heading, paragraphs }) => {
    const passages: string[] = [];
    for (const paragraph of paragraphs) {
      const last = passages.at(-1);
      if (last && last.length + paragraph.length <= PASSAGE_LENGTH)
        passages[passages.length - 1] = `${last}\n\n${paragraph}`;
      else passages.push(paragraph);
    }
    const anchor = heading
      ?.toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-');
    const title = heading ?? file.replace(/^.*\/|\.\w+$/g, '').replace(/[_-]+/g, ' ');
    return passages.map((text): Entry => ({
      kind: 'document',
      title,
      text,
      location: anchor ? `${file}#${anchor}` : file,
    }));
  });
}
