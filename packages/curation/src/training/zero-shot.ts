import { mean } from 'd3-array';
import { type Encoder, softmax } from '@coursepulse/inference';
import { similarity } from '../meaning.js';
import { type ByDimension, mapDimensions, type Voice } from '../names.js';

const SHARPNESS = 20;

const CHAT = [
  'Hello everyone, nice to meet you.',
  'Thank you for the course.',
  'Here are my thoughts on the reading.',
];

/** For each class, what a post of that class says, whatever the course. */
const DESCRIPTIONS: ByDimension<string[][]> = {
  question: [
    [...CHAT, 'Here is the explanation.'],
    [
      'I have a question.',
      'Can anyone help me, please?',
      'How do I do this?',
      'Why is that? Does anybody know?',
    ],
  ],
  opinion: [
    [
      'Where can I find it?',
      'Here is the link.',
      'Follow these steps to get the result.',
      'It does not work.',
    ],
    [
      'In my opinion this is very interesting.',
      'I think so too, I agree.',
      'I loved it.',
      'I believe that people feel this way.',
    ],
  ],
  answer: [
    [...CHAT, 'I have a question, can anyone help me?'],
    [
      'Try this, it should solve your problem.',
      'You can find it on that page.',
      'The reason is as follows.',
      'Hope this helps you.',
    ],
  ],
  confusion: [
    [...CHAT, 'Here is the explanation.'],
    [
      'I am confused.',
      'I do not understand this.',
      'I am stuck. What am I doing wrong?',
      'I am not sure what is meant.',
    ],
  ],
  staff_needed: [
    [...CHAT, 'Can someone explain this idea?'],
    [
      'The page is broken and I cannot submit.',
      'My grade is wrong.',
      'Please extend the deadline.',
      'There is an error in the quiz.',
    ],
  ],
  sentiment: [
    ['I am frustrated and disappointed.', 'This is unfair and annoying.', 'This course is badly run.'],
    ['Here is the explanation.', 'I have a question about this.', 'It depends on how you read it.'],
    ['Thank you so much!', 'I am really enjoying this.', 'This course is wonderful.'],
  ],
  urgency: [
    [...CHAT, 'Here is the explanation.'],
    [
      'Please help, I cannot submit my assignment.',
      'Staff, please fix this problem.',
      'My answer was marked wrong. Why?',
      'When is the deadline?',
    ],
  ],
};

/** A voice that has seen no forum labels and no course: how near a post lies to each class's descriptions, by the frozen encoder. */
export async function zeroShot(encoder: Encoder, texts: readonly string[]): Promise<Voice[]> {
  const descriptions = [...new Set(Object.values(DESCRIPTIONS).flat(2))];
  const vectors = new Map((await encoder.embed(descriptions)).map((vector, i) => [descriptions[i], vector]));
  return (await encoder.embed(texts)).map((post) =>
    mapDimensions(DESCRIPTIONS, (classes) =>
      softmax(
        Float64Array.from(
          classes,
          (said) => SHARPNESS * mean(said, (text) => similarity(post, vectors.get(text)!))!,
        ),
      ),
    ),
  );
}
