import { z } from "zod";

export const payload = z.strictObject;
export const NO_PAYLOAD = payload({});

export const text = z.string();
export const texts = z.array(text);
export const number = z.number();
export const flag = z.boolean();
export const record = z.record(text, z.unknown());
