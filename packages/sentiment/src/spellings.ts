/** Slang, and contractions that no rule expands. Forms that are also words, such as "ill" and "its", are left out. */
export const SPELLINGS = new Map(
  `can't=can not;cannot=can not;cant=can not;won't=will not;wont=will not;shan't=shall not;ain't=is not;aint=is not
let's=let us;im=i am;ive=i have;youre=you are;theyre=they are;thats=that is;whats=what is;y'all=you all
u=you;ur=your;ya=you;pls=please;plz=please;thx=thanks;thnx=thanks;tnx=thanks;ty=thank you;tysm=thank you so much
gr8=great;gud=good;luv=love;h8=hate;fav=favorite;fave=favorite;awsome=awesome;soo=so;v=very;rly=really;def=definitely
b4=before;bc=because;cuz=because;coz=because;tho=though;thru=through;abt=about;ppl=people;rn=right now;atm=right now
gonna=going to;wanna=want to;gotta=have to;kinda=kind of;sorta=sort of;dunno=do not know;idk=i do not know
imo=i think;imho=i think;tbh=honestly;ngl=honestly;btw=by the way;omg=wow;lol=laugh;lmao=laugh;lmfao=laugh;rofl=laugh
smh=disappointed;fml=miserable;ugh=annoyed;meh=mediocre;sux=sucks;ez=easy;af=very;nah=no;nope=no;yep=yes;yeah=yes
prof=professor;hw=homework;uni=university;vid=video;vids=videos;info=information`
    .split(/[;\n]/)
    .map((entry) => entry.split('=') as [string, string]),
);

const ENDINGS: Record<string, string> = {
  "n't": 'not',
  "'re": 'are',
  "'ve": 'have',
  "'ll": 'will',
  "'d": 'would',
  "'m": 'am',
  "'s": 'is',
};
const CONTRACTION = /^(.+?)(n't|'re|'ve|'ll|'d|'m)$|^(it|that|he|she|there|here|what|who)('s)$/;
const BARE_NEGATIVE = /^(do|does|did|is|are|was|were|could|would|should|have|has|had)nt$/;

/** A lower-case word in plain English, which may take several words. */
export function spelledOut(word: string): string[] {
  const known = SPELLINGS.get(word);
  if (known) return known.split(' ');
  const [, stem, ending, pronoun, is] = CONTRACTION.exec(word.replace(BARE_NEGATIVE, "$1n't")) ?? [];
  return stem || pronoun ? [(stem ?? pronoun)!, ENDINGS[(ending ?? is)!]!] : [word.replace(/'s$/, '')];
}
