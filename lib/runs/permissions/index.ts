export { answerAsk, closeAsks, listAsks, openAsk } from "./asks";
export { answerRunAsk, listRunAsks, openErrandAsk } from "./errand-asks";
