export { answerAsk, closeAsks, listAsks, openAsk } from "./asks";
