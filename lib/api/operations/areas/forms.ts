import { dismissAttention } from "@/lib/cards/attention";
import * as forms from "@/lib/cards/forms";

export const FORM_OPERATIONS = {
  "forms.list": forms.listForms,
  "forms.show": forms.showForm,
  "forms.add": forms.addForm,
  "forms.update": forms.updateForm,
  "forms.remove": forms.removeForm,
  "forms.submit": forms.submitForm,
  "requests.create": forms.createRequest,
  "requests.list": forms.listRequests,
  "requests.similar": forms.listSimilar,
  "uploads.add": forms.addUpload,
  "cards.createWithFiles": forms.createWithFiles,
  "cards.route": forms.routeCard,
  "attention.dismiss": dismissAttention,
} as const;
