<?xml version="1.0" encoding="UTF-8"?>
<analysisEngineDescription xmlns="http://uima.apache.org/resourceSpecifier">
  <frameworkImplementation>org.apache.uima.python</frameworkImplementation>
  <primitive>true</primitive>
  <annotatorImplementationName>cas_components.similarity.normalizer.Normalizer</annotatorImplementationName>
  <analysisEngineMetaData>
    <name>Normalizer</name>
    <description>Reduces a text to the terms that TASAG compares (Ince and Kutlu 2021, section 3.2).

The terms are lemmas without stop words, with abbreviations expanded and numbers spelled out. A course's multi-word
term stays together. Negations are kept, and so are stop words in a text that has no other words.
In Turkish, the letters ç, ğ, ı, ö, ş and ü count as c, g, i, o, s and u.</description>
    <typeSystemDescription>
      <imports>
        <import name="cas_pipeline.typesystem.assessment"/>
        <import name="cas_pipeline.typesystem.dkpro"/>
        <import name="cas_pipeline.typesystem.lexicon"/>
        <import name="cas_pipeline.typesystem.similarity"/>
      </imports>
    </typeSystemDescription>
    <capabilities>
      <capability>
        <inputs>
          <type>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token</type>
          <feature>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token:pos</feature>
          <feature>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token:lemma</feature>
        </inputs>
        <outputs>
          <type allAnnotatorFeatures="true">cas_pipeline.type.NormalForm</type>
        </outputs>
      </capability>
    </capabilities>
  </analysisEngineMetaData>
  <externalResourceDependencies>
    <externalResourceDependency>
      <key>spacy</key>
      <description>The directory of a spaCy model, or the name of an installed one. The default is the medium model of the language, such as de_core_news_md or en_core_web_md; for Turkish, it is a dictionary with rules.</description>
      <optional>true</optional>
    </externalResourceDependency>
    <externalResourceDependency>
      <key>wordnet</key>
      <description>A WN-LMF file, a GermaNet directory, a MyThes thesaurus, KeNet's XML or `kenet`, or a table of terms.</description>
      <optional>true</optional>
    </externalResourceDependency>
    <externalResourceDependency>
      <key>terms</key>
      <description>A WN-LMF file, a GermaNet directory, a MyThes thesaurus, KeNet's XML or `kenet`, or a table of terms.</description>
      <optional>true</optional>
    </externalResourceDependency>
  </externalResourceDependencies>
</analysisEngineDescription>
