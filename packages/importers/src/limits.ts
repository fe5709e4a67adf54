/** Together these keep a record, and its labelled form, under Kafka's default limit of 1 MB a message. */
export const MAX_RECORD_LENGTH = 262_144;
export const MAX_TEXT_LENGTH = 50_000;
export const MAX_LABEL_LENGTH = 512;
export const MAX_LIST_LENGTH = 64;
