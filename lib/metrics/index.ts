export { scrapeMetrics } from "./scrape";
