import type { Design } from '@coursepulse/networks';
import type { Job } from './job.js';
import type { HeldOut } from './messages.js';

/** Users' names and labels stay text in Markdown. */
export function code(text: string): string {
  return `\`${text.replace(/[`|\p{Cc}]/gu, ' ')}\``;
}

function scores(heldOut: HeldOut[]): string {
  if (heldOut.length === 0)
    return 'Too few examples could be held out, so accuracy is unknown and confidences are not calibrated.';
  const lines = heldOut.map(({ output, rows, accuracy, macroF1, calibrationError }) => {
    const figures = [accuracy, macroF1, calibrationError].map((figure) => figure.toFixed(3));
    return `| ${[code(output), rows, ...figures].join(' | ')} |`;
  });
  return `These examples were kept out of training. They chose the epoch and the calibration, so new text may score a little lower.

| output | examples | accuracy | macro-F1 | calibration error |
|---|---|---|---|---|
${lines.join('\n')}`;
}

export function modelCard(job: Job, { bert }: Design, heldOut: HeldOut[]): string {
  const { epochs, batchSize, dropout } = job.settings;
  const trained = job.examples.filter((example) => !example.heldOut).length;
  return `# Model card: ${job.name}

A text classifier trained by coursepulse, as ${job.precision} ONNX. It reads ${job.languages.map(code).join(', ')}, and labels no other language.

| | |
|---|---|
| architecture | \`${job.architecture}\`${bert ? `, ${bert.layers} layers of width ${bert.width}` : ''} |
| encoder | ${job.provenance.encoder}, ${job.freeze ? 'frozen' : 'fine-tuned'} |
| training | ${trained} examples, ${epochs} epochs, batches of ${batchSize}, dropout ${dropout}, seed ${job.seed} |

## Outputs

${job.outputs.map(({ name, labels }) => `- ${code(name)}: ${labels.map(code).join(', ')}`).join('\n')}

## Held-out scores

${scores(heldOut)}

## Training data

${job.provenance.data}
`;
}
