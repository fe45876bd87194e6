import * as fc from 'fast-check';

// Property tests are seeded, so a failure repeats. Set BACKSCROLL_TEST_SEED to explore other cases.
fc.configureGlobal({ seed: Number(process.env.BACKSCROLL_TEST_SEED ?? 1) });
