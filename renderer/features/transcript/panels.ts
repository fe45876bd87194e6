import { create } from 'zustand';

interface Panels {
  /** Counts the requests for the find bar, each of which focuses it. Zero when it is closed. */
  findRequests: number;
  isOutlineOpen: boolean;
  /** The position of the message at the top of the view. */
  reading: number;
}

/** What commands and the header share with the transcript, whose code loads later. */
export const usePanels = create<Panels>(() => ({ findRequests: 0, isOutlineOpen: false, reading: 0 }));

export const showFind = (): void =>
  usePanels.setState(({ findRequests }) => ({ findRequests: findRequests + 1 }));
export const closeFind = (): void => usePanels.setState({ findRequests: 0 });
export const toggleOutline = (): void =>
  usePanels.setState(({ isOutlineOpen }) => ({ isOutlineOpen: !isOutlineOpen }));
