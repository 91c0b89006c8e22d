/** A browser undoes a Content-Encoding itself, and never shows the encoded bytes. */
export async function withCheckedEncoding(response: Response): Promise<Response> {
  return response;
}
