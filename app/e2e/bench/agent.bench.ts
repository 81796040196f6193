import { expect } from "@playwright/test";
import { html, visit } from "../fixtures.ts";
import { ask, panel } from "../panel.ts";
import { heard, useScriptedAgent } from "../scripted-agent.ts";
import { bench, row, sample, spread } from "./measure.ts";
import { shapes, sized } from "./pages.ts";

bench("From Enter to the agent's prompt", async ({ app, page }) => {
  row("", "the whole page", "with a target");
  for (const bytes of [5e3, 1e5, 1e6]) {
    const doc = await app.open(`pages/${bytes}.htmlclay`, html(shapes.paragraphs(bytes), { plugins: "sync,ask" }));
    await useScriptedAgent(app);
    await visit(page, doc);
    await page.evaluate(() => {
      const note = ({ timeStamp }) => Object.assign(window, { pressedAt: performance.timeOrigin + timeStamp });
      addEventListener("keydown", note, true);
    });
    await page.keyboard.press("Control+j");
    await expect(panel(page)).toContainText("scripted-agent");
    const measure = async () => {
      await ask(page, "say Yes");
      return heard(app, "session/prompt").at(-1).at - (await page.evaluate("pressedAt"));
    };
    const whole = await sample(30, measure);
    await page.locator("mark").click();
    row(sized(bytes), spread(whole), spread(await sample(30, measure)));
  }
});
