/** Answers in the manner of several models, written for these tests. */
export const ANSWERS = {
  maths: String.raw`## The quadratic formula

For \(ax^2 + bx + c = 0\) with $a \ne 0$:
\[
x
=
\frac{-b \pm \sqrt{b^2 - 4ac}}{2a}
\]
A tutor costs $40 an hour, or $350 for ten.

$$
\begin{aligned}
\Delta &= b^2 - 4ac \\

&> 0
\end{aligned}
$$

This one is wrong: $\frac{1}{$, and stays as written.`,

  plan: `| Store | Reads | Price |
|:--|--:|--:|
| Redis | $O(1)$ | $15 |
| \`dict\` | fast<br>local | $0 |

- [x] Measure first
- [ ] Return a List<String> from [the API][api][^1]

1. Install it:

   \`\`\`sh
   echo "$HOME" $$

   pip install redis
   \`\`\`

2. Restart.
   - Twice, if needed.

> **Note:** <b>raw</b> HTML is text.

[api]: https://example.test/api
[^1]: Since version 2.`,

  diagram: `Here is the flow:
\`\`\`mermaid
flowchart LR
  Request --> Cache{Cached?}
  Cache -- yes --> Reply
  Cache -- no --> Database --> Reply
\`\`\`
And a file that itself holds a fence:

\`\`\`\`markdown
\`\`\`js
const price = \`$\${total}\`;

\`\`\`
\`\`\`\`

---

![A chart](https://example.test/chart.png) 完成了。`,
};
