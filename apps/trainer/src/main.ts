import { runJob } from '@coursepulse/fine-tuning';
import { device, serveTask } from '@coursepulse/tensorflow';
import { fitNetwork } from '@coursepulse/tracing/fit-network';

if (process.argv.includes('--device')) console.log(`The trainer runs on ${device()}.`);
else await serveTask({ classifier: runJob, tracing: fitNetwork });
