// A question is rarely put in the words of its answer, so related words count too, for less.
import { once } from 'es-toolkit';
import { stemOf } from './english';

const ROOT_LENGTH = 5;

/** Words that people use for one another. */
const SYNONYMS = `
  buy,purchase begin,start end,finish,complete make,create,build fix,repair,solve,resolve delete,remove,erase
  choose,pick,select,decide suggest,recommend,advise,advice,tip get,receive,obtain help,assist,support
  like,love,enjoy favorite,favourite,fave,fav join,attend,participate try,attempt show,display need,require
  change,modify,alter learn,study teach,coach,mentor plan,intend goal,aim,target,dream inspire,motivate
  problem,issue,trouble error,bug,failure,exception hard,difficult,tough,challenge fast,quick,speed slow,sluggish
  big,large,huge small,little,tiny cheap,inexpensive price,cost money,cash,finance happy,glad,joy sad,upset
  afraid,scared,fear worry,anxious,stress relax,unwind,calm,destress sick,ill,illness injury,injure,hurt
  doctor,doc,physician exercise,workout,gym,fitness food,meal,dish,recipe job,career,work,profession
  company,business,firm colleague,coworker,teammate boss,manager friend,buddy,pal child,kid,son,daughter
  mother,mom,mum father,dad parent,mom,dad grandmother,grandma grandfather,grandpa sibling,brother,sister
  partner,wife,husband,girlfriend,boyfriend marry,wedding,marriage family,fam dog,puppy,pup cat,kitten
  pet,dog,cat home,house,apartment city,town car,vehicle bike,bicycle trip,travel,journey,visit
  vacation,holiday,trip photo,picture,pic,image,photograph movie,film book,novel song,music,tune tv,television
  gift,present hobby,pastime contest,competition,tournament school,college,university class,course,lesson
  email,mail phone,mobile,smartphone computer,laptop,pc app,application,program folder,directory,dir
  database,db kubernetes,k8s javascript,js typescript,ts login,signin settings,config,configuration,preferences
  release,launch,ship color,colour`;

/** A kind of thing, and then examples of it: "which database did we pick?" is answered by "Postgres". */
const KINDS = `
  database,postgres,postgresql,mysql,sqlite,mongodb,redis framework,react,vue,angular,svelte,django,rails
  language,python,rust,java,javascript,typescript,spanish,french,german,italian,japanese,chinese
  browser,chrome,firefox,safari editor,vim,neovim,emacs,vscode cloud,aws,azure,gcp model,gpt,claude,gemini,llama
  country,america,canada,mexico,brazil,england,uk,ireland,france,germany,italy,spain,india,china,japan,australia
  city,london,paris,rome,berlin,tokyo,york,boston,chicago,seattle,miami,francisco,angeles,toronto
  state,california,texas,florida,washington,oregon,colorado,alaska,hawaii
  sport,football,soccer,basketball,baseball,tennis,golf,hockey,surf,ski,swim exercise,run,yoga,swim,weights,jog
  outdoor,hike,camp,climb,fish,kayak,surf,bike,picnic hobby,paint,read,cook,hike,garden,photography,knit
  art,paint,draw,sculpture,pottery,sketch instrument,guitar,piano,violin,drum,flute
  music,rock,jazz,pop,classical,rap,band,concert animal,dog,cat,bird,horse,fish,turtle,snake,rabbit
  food,pizza,pasta,salad,soup,chicken,sandwich,sushi,curry,snack dessert,cake,pie,cookie,chocolate,pudding
  drink,coffee,tea,beer,wine,juice,soda fruit,apple,banana,orange,berry,strawberry
  family,mom,dad,mother,father,brother,sister,son,daughter,aunt,uncle,cousin,kid,wife,husband
  relationship,partner,girlfriend,boyfriend,marry,single,breakup health,doctor,hospital,sick,pain,injury,diet
  event,party,festival,conference,concert,parade,workshop,fundraiser holiday,christmas,thanksgiving,easter
  education,school,college,university,degree,study color,red,blue,green,yellow,purple,black,white`;

const relatedStems = once(() => {
  const all = new Map<string, string[]>();
  const groupsOf = (list: string): string[][] =>
    list
      .trim()
      .split(/\s+/)
      .map((group) => group.split(',').map(stemOf));
  const relate = (stem: string, others: string[]): unknown =>
    all.set(stem, [...(all.get(stem) ?? []), ...others]);
  for (const group of groupsOf(SYNONYMS)) for (const stem of group) relate(stem, group);
  for (const [kind = '', ...examples] of groupsOf(KINDS)) relate(kind, examples);
  return all;
});

export interface Related {
  /** Stems that start with this are of its family: "health" and "healthy", "Canada" and "Canadian". */
  root?: string;
  /** Of its synonyms and examples. */
  stems: string[];
}

export function relatedTo(word: string): Related | undefined {
  if (!/^[a-z][a-z\d]+$/.test(word)) return undefined;
  const stem = stemOf(word);
  const stems = new Set(relatedStems().get(stem));
  stems.delete(stem);
  return { root: stem.length >= ROOT_LENGTH ? stem.slice(0, ROOT_LENGTH) : undefined, stems: [...stems] };
}
