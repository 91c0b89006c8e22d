/** A browser undoes a Content-Encoding itself, and never shows the encoded bytes. */
export const canCheckEncoding: boolean = false;

export async function withCheckedEncoding(response: Response): Promise<Response> {
  return response;
}
